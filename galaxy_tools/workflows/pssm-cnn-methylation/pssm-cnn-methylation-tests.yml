- doc: Transcription factors by PSSM and CNN, then methylation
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
    Transcription factor calls:
      asserts:
      - that: has_line_matching
        expression: FOXO1\t655\twarning\t[0-9.]+\tyes\t.*
      - that: has_line_matching
        expression: HBB\t147\twarning\t[0-9.]+\tno\tunreliable.*
    Methylation preference:
      asserts:
      - that: has_line_matching
        expression: FOXO1\t.*\tForkhead\t.*\tindifferent\t.*
    RGDC and SVM for comparison (weaker than the default model):
      asserts:
      - that: has_line_matching
        expression: FOXO1\t655\tok\t[0-9.]+\t(un)?methylated\t
