# From the root of the checkout: conda env create -f environment.yml
name: lecturelib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - anywidget>=0.9
  - click>=8.2
  - contourpy>=1.2
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - markdown-it-py>=4.2
  - markupsafe>=3
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - nh3>=0.3
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10
  - psutil>=6
  - pytest>=8
  - python-dateutil>=2.9
  - pyyaml>=6
  - scikit-learn>=1.8
  - scipy>=1.13
  - tornado>=6.4
  - tqdm>=4.66
  - tzdata>=2025.1
  - tzlocal>=5.2
  - pip
  - pip:
      - math-core>=0.9 # not on conda-forge
      - .
