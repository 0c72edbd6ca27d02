version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /pssm-cnn-methylation.ga
  testParameterFiles:
  - /pssm-cnn-methylation-tests.yml
  authors:
  - name: The tfpm-core developers
