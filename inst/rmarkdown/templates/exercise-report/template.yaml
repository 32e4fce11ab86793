name: Regression exercise report
description: >
  Fit a linear model, show the working, check the assumptions and predict.
create_dir: false
