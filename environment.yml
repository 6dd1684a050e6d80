# In this folder: conda env create -f environment.yml && conda activate descentlab
name: descentlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=1.26
  - matplotlib-base>=3.8
  - ipywidgets>=8.1
  - jupyterlab>=4.2,<5
  - pip
  - pip:
      - .
