// Package panel estimates what goes with a change in a unit's outcome, once the
// unit's fixed traits are taken out. A unit is a school or a student, seen in
// several periods; the panel need not be balanced.
//
// A [Model] fits one estimator. [Data] gives a table's columns their roles and
// prepares it: [Gathering] aggregates students to units, [Bounds] winsorises and
// scales within each period, and a [Funnel] counts what each step leaves out.
//
// Errors are clustered by unit unless asked otherwise, with the small-sample
// factor G/(G-1) · (n-1)/(n-K). As in R's fixest, K leaves out effects that are
// nested in the clusters, and tests have G-1 degrees of freedom. With two
// clusterings each part uses its own G (fixest's G.df = "conventional"). Units
// seen once are kept and counted, as in a regression on dummies.
package panel
