- doc: Profile and predict a large FASTA in parts
  job:
    Protein sequences:
      class: File
      path: test-data/queries.fasta
      filetype: fasta
    Proteins to search:
      class: File
      path: test-data/database.fasta
      filetype: fasta
    Proteins in each part: 2
  outputs:
    Predictions:
      asserts:
      - that: has_line_matching
        expression: HBB\t147\twarning\t0\.0[0-9]+\tno\tunreliable.*
      - that: has_line_matching
        expression: GFP\t238\twarning\t.*no homolog found.*
      - that: has_n_lines
        n: 5
