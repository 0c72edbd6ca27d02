name: tfpm_core
owner: iuc
description: Find DNA binders, transcription factors and their methylation preference in proteins
long_description: |
  From a protein FASTA, tfpm-core says which proteins bind DNA, which are transcription factors,
  and which of those prefer methylated DNA. It also makes profiles and features, and trains and
  evaluates classifiers on users' own labels.
categories:
  - Sequence Analysis
  - Proteomics
type: unrestricted
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "Wrapper for {{ tool_name }}"
suite:
  name: suite_tfpm_core
  description: Find DNA binders, transcription factors and their methylation preference in proteins
