version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /annotate-proteome.ga
  testParameterFiles:
  - /annotate-proteome-tests.yml
  authors:
  - name: The tfpm-core developers
