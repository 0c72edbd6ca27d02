name: data_manager_tfpm_database
owner: iuc
description: Prepare protein databases for the tfpm profile tools
long_description: |
  Prepares Swiss-Prot, or any protein FASTA, for PSI-BLAST, HHblits and MMseqs2 searches by
  tfpm-core.
categories:
  - Data Managers
type: unrestricted
