- doc: Annotate a proteome
  job:
    Protein sequences:
      class: File
      path: test-data/queries.fasta
      filetype: fasta
  outputs:
    Predictions:
      asserts:
      - that: has_line_matching
        expression: MAX\t160\tok\t[0-9.]+\tyes\t[0-9.]+\tyes\tbHLH\t.*
    Summary table:
      asserts:
      - that: has_line_matching
        expression: total\tTranscription factors\t1
    Transcription factors:
      asserts:
      - that: has_line_matching
        expression: '>MAX .*'
