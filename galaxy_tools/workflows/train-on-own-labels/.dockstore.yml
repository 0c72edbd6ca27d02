version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /train-on-own-labels.ga
  testParameterFiles:
  - /train-on-own-labels-tests.yml
  authors:
  - name: The tfpm-core developers
