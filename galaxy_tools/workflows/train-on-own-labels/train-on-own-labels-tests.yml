- doc: Train a protein classifier on your own labels
  job:
    Protein sequences:
      class: File
      path: test-data/labelled.fasta
      filetype: fasta
    Labels:
      class: File
      path: test-data/labels.tsv
      filetype: tabular
    Features to keep: 20
  outputs:
    Audit findings:
      asserts:
      - that: has_line_matching
        expression: training_positives\t30\t
    Feature ranking:
      asserts:
      - that: has_n_lines
        n: 65
    Model card:
      asserts:
      - that: has_text
        text: rgdc_op8_g1
        n: 20
    Cross-validated measures:
      asserts:
      - that: has_line_matching
        expression: auc\t0\.[6-9]\d*\t.*
