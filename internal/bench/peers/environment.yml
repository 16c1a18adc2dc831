# The tools that the bench times, and that made the tests' expected values.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - duckdb
  - imbalanced-learn
  - jupyter_client
  - lifelines
  - lightgbm
  - openpyxl
  - pandas
  - polars
  - pyarrow
  - scikit-learn
  - skrebate
  - statsmodels
  - xgboost
  - r-base
  - r-data.table
  - r-e1071
  - r-fixest
  - r-jsonlite
  - r-plm
  - r-ranger
  - r-rpart
  - r-sandwich
  - r-survival
