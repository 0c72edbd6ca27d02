{% set version = "0.3.0" %}

package:
  name: tfpm-core
  version: {{ version }}

source:
  url: ../dist/tfpm_core-{{ version }}.tar.gz

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vvv
  entry_points:
    - tfpm = tfpm_core.cli:run
  run_exports:
    - {{ pin_subpackage("tfpm-core", max_pin="x.x") }}

requirements:
  host:
    - python >=3.11
    - pip
    - setuptools >=68
  run:
    - python >=3.11
    - matplotlib-base >=3.7
    - msgspec >=0.19
    - numpy >=1.26
    - onnx >=1.16
    - onnxmltools >=1.13
    - onnxruntime >=1.21
    - psutil >=5.9
    - py-xgboost >=2.1.1
    - pyhmmer >=0.12
    - pyopal >=0.7
    - python-calamine >=0.6
    - scikit-learn >=1.6,<1.10
    - scipy >=1.11
    - skl2onnx >=1.18
    - threadpoolctl >=3.1
    - tqdm >=4.64
    - xopen >=2.0

test:
  imports:
    - tfpm_core
  commands:
    - tfpm --help
    - tfpm card default

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Find DNA binders, transcription factors and their methylation preference in a protein FASTA

extra:
  identifiers:
    - doi:10.1155/2020/1384749
