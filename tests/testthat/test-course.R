test_that("the data sets are the course's", {
  expect_identical(sale, read_shared("course", "sale.csv"))
  expect_identical(choco_big, read_shared("course", "choco_big.csv"))
})

test_that("Example 3.1 prints as in base R", {
  body <- read_shared("course", "body.csv")
  ours <- lk_lm(ArmLength ~ TotalHeight, data = body)
  reference <- lm(ArmLength ~ TotalHeight, data = body)
  expect_same_output(ours, reference)
  expect_same_output(summary(ours), summary(reference))
  expect_equal(sum(coef(ours) * c(1, 35)), 15.77253, tolerance = 1e-6)
})

test_that("Examples 3.3 to 3.6 and 3.12 to 3.14 print as in base R", {
  ours <- lk_lm(profit ~ advertisement + price, data = sale)
  reference <- lm(profit ~ advertisement + price, data = sale)
  newdata <- data.frame(advertisement = c(6, 8), price = c(3, 2.4))
  examples <- list(
    identity, summary, names, residuals, function(fit) sale$profit - fit$fitted.values,
    function(fit) summary(fit)[c("r.squared", "adj.r.squared")],
    function(fit) sum((fit$fitted.values - mean(sale$profit))^2) / (2 * summary(fit)$sigma^2),
    function(fit) predict(fit, newdata),
    function(fit) predict(fit, newdata, interval = "confidence", level = 0.95)
  )
  for (example in examples) expect_same_output(example(ours), example(reference))
  expect_equal(summary(ours)$fstatistic[["value"]], 61.44717, tolerance = 1e-6)
})

test_that("the script of the course's examples finds no difference", {
  withr::local_pdf(NULL)
  script <- system.file("examples", "course.R", package = "lmkit")
  output <- capture.output(source(script, local = new.env()))
  expect_identical(sum(output == "---- Base R prints the same text."), 8L)
})
