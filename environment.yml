# The course without make, on any system: conda env create -f environment.yml
name: pca-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anyascii>=0.3.2
  - babel>=2.10
  - beautifulsoup4>=4.12
  - filelock>=3.13
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.9
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2.0
  - pandas>=2.2
  - patsy>=1.0
  - pca>=2.10
  - scikit-learn>=1.5
  - scipy>=1.13
  - statsmodels>=0.14.4
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
