version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /scale-out.ga
  testParameterFiles:
  - /scale-out-tests.yml
  authors:
  - name: The tfpm-core developers
