version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /hmmpred-dna-binding.ga
  testParameterFiles:
  - /hmmpred-dna-binding-tests.yml
  authors:
  - name: The tfpm-core developers
