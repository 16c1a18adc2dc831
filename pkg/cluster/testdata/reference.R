# Writes reference.json. Run in this folder.
library(cluster)
set.seed(1)
rows <- round(matrix(rnorm(120), 40) + rep(c(0, 2, 4), c(18, 13, 9)), 4)
trees <- lapply(c("ward.D2", "complete", "average", "single"), function(method) {
  tree <- hclust(dist(rows), method)
  labels <- cutree(tree, 3)
  list(Heights = tree$height, Labels = labels - 1, Widths = silhouette(labels, dist(rows))[, "sil_width"])
})
jsonlite::write_json(list(Rows = rows, Trees = trees, Inertia = kmeans(rows, 3, nstart = 100)$tot.withinss),
  "reference.json", digits = I(12), auto_unbox = TRUE)
