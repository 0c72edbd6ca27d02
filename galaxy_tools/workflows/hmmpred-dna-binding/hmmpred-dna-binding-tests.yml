- doc: DNA binders by HMMPred
  job:
    Protein sequences:
      class: File
      path: test-data/queries.fasta
      filetype: fasta
    Proteins to search:
      class: File
      path: test-data/database.fasta
      filetype: fasta
  outputs:
    DNA-binding calls:
      asserts:
      - that: has_line_matching
        expression: MAX\t160\twarning\t[0-9.]+\tyes\tunreliable.*
      - that: has_line_matching
        expression: HBB\t147\twarning\t[0-9.]+\tno\tunreliable.*
    Feature table:
      asserts:
      - that: has_n_columns
        n: 2021
