# Data sets that books use to teach one lesson, with what the report gives as the likeliest cause.
# The table is model-labelled: a language model wrote down each lesson from its knowledge of the
# literature, read each report, and judged whether the two agree. Most rows were also used while the
# checks were written, so the table guards against change and does not measure accuracy.

for (package in c("boot", "carData", "MASS", "nlme", "robustbase")) skip_if_not_installed(package)

lesson <- function(formula, data, lesson, cause, names = NULL, agrees = TRUE) {
  environment(formula) <- environment()
  list(
    fit = lk_lm(formula, data), lesson = lesson, cause = as.character(cause), names = names,
    agrees = agrees
  )
}

textbook <- list(
  lesson(y1 ~ x1, anscombe, "a sound line", NA),
  lesson(y2 ~ x2, anscombe, "a parabola", "curvature", "x2"),
  lesson(y3 ~ x3, anscombe, "one outlier", "outliers", 3),
  lesson(y4 ~ x4, anscombe, "the slope rests on one row", "influence", 8),
  lesson(weight ~ group, PlantGrowth, "a sound one-way layout", NA),
  lesson(Fertility ~ ., swiss, "a sound multiple regression", NA),
  lesson(log.light ~ log.Te, robustbase::starsCYG, "four giants", "outliers", c(11, 20, 30, 34)),
  lesson(Y ~ ., robustbase::hbk, "ten masked outliers, four good far rows", "outliers", 1:10),
  lesson(y ~ ., robustbase::wood, "four masked outliers", "outliers", c(4, 6, 8, 19)),
  lesson(Calls ~ Year, robustbase::telef, "years in another unit", "outliers", 15:20),
  lesson(Y ~ ., robustbase::coleman, "two odd schools", "outliers", c(3, 18)),
  lesson(time ~ dist + climb, MASS::hills, "a wrong record", "outliers", "Knock Hill"),
  lesson(log(pres) ~ bp, MASS::forbes, "one wrong reading", "outliers", 12),
  lesson(repwt ~ weight, carData::Davis, "height and weight swapped", "outliers", 12),
  lesson(
    log(brain) ~ log(body), MASS::Animals, "three dinosaurs", "outliers",
    c("Brachiosaurus", "Dipliodocus", "Triceratops")
  ),
  lesson(Volume ~ Girth + Height, trees, "take logarithms", "response"),
  lesson(brain ~ body, MASS::mammals, "take logarithms", "response"),
  lesson(cycles ~ ., carData::Wool, "take logarithms", "response"),
  lesson(infantMortality ~ ppgdp, carData::UN, "take logarithms", "response"),
  lesson(time ~ poison + treat, boot::poisons, "take reciprocals", "response"),
  lesson(prestige ~ income + education, carData::Prestige, "log of income", "curvature", "income"),
  lesson(len ~ supp + dose, ToothGrowth, "log of the dose", "curvature", "dose"),
  lesson(population ~ year, carData::USPop, "growth is not linear", "curvature", "year"),
  lesson(Gas ~ Insul + Temp, MASS::whiteside, "two slopes", "interaction", "Insul:Temp"),
  lesson(mpg ~ wt + am, mtcars, "two slopes", "interaction", "wt:am"),
  lesson(time ~ t1 + t2, carData::Transact, "the spread grows", "variance"),
  lesson(Employed ~ ., longley, "collinearity", "collinearity", "GNP"),
  lesson(y ~ ., MASS::cement, "shares that nearly add up", "collinearity", paste0("x", 1:4)),
  lesson(LakeHuron ~ time(LakeHuron), NULL, "correlated errors", "serial"),
  lesson(temp ~ activ, MASS::beav2, "correlated errors", "serial"),
  lesson(weight ~ Time + Diet, ChickWeight, "repeated measures", "units", "Chick"),
  lesson(distance ~ age + Sex, nlme::Orthodont, "repeated measures", "units", "Subject"),
  lesson(low ~ lwt + smoke, MASS::birthwt, "a yes or no", "response"),
  lesson(count ~ spray, InsectSprays, "counts", "response"),
  lesson(Days ~ Eth + Age, MASS::quine, "overdispersed counts", "response"),
  # Too weak for the level 0.01. The reports only remark on row 21 and on the minister.
  lesson(stack.loss ~ ., stackloss, "rows 1, 3, 4 and 21", NA, agrees = FALSE),
  lesson(prestige ~ income + education, carData::Duncan, "the minister", NA, agrees = FALSE),
  lesson(dist ~ speed, cars, "the spread grows", NA, agrees = FALSE),
  # The war years are blamed, and the correlation is said to follow from them.
  lesson(
    fconvict ~ tfr + partic + degrees + mconvict, carData::Hartnagel, "correlated errors",
    "outliers",
    agrees = FALSE
  ),
  # Nothing marks the column B, with six values, as the blocks.
  lesson(Y ~ V + N, MASS::oats, "split plots", NA, agrees = FALSE)
)

test_that("the textbook data sets get their reports, and the suggested calls run", {
  withr::local_pdf(NULL)
  for (case in textbook) {
    fit <- case$fit
    diagnosis <- lk_diagnose(fit)
    label <- paste(deparse1(formula(fit)), case$lesson, sep = ": ")
    expect_identical(diagnosis$cause, case$cause, label = label)
    if (is.na(case$cause)) next
    expect_true(all(case$names %in% diagnosis$concerned[[case$cause]]), label = label)
    expect_silent(first_remedy(diagnosis))
  }
})
