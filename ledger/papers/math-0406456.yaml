title: Least Angle Regression
short_name: LARS
authors: [Bradley Efron, Trevor Hastie, Iain Johnstone, Robert Tibshirani]
year: 2004
venue: The Annals of Statistics
field: Statistics
arxiv: math/0406456
doi: 10.1214/009053604000000067
claims:
  - id: entry-order
    text: The order in which the lasso admits the variables of the diabetes data (the first four, and the last)
    headline: true
    published: 3, 9, 4, 7, ..., 1
    where: Figure 1, caption
    source: secondary
    check: {kind: exact}
  - id: final-norm
    text: L1 norm of the coefficients where the lasso path meets least squares
    headline: true
    published: 3460.00
    where: Section 1
    source: secondary
    check: {kind: point, rel: 0.01%}
    stricter: [{kind: point, printed: true}]
  - id: active-at-1000
    text: The variables in the model at an L1 norm of 1000, in ascending order
    published: 3, 4, 7, 9
    where: Section 1
    source: secondary
    check: {kind: exact}
