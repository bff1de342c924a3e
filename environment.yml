# conda env create -f environment.yml && conda activate whyzero && snakemake --cores 2
name: whyzero
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - scipy=1.17.1
  - seaborn-base=0.13.2
  - pip
  - pip:
      - --constraint requirements.lock
      - snakemake==9.27.2
      - --editable .
