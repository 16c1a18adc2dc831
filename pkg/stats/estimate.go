package stats

// Z95 is how many standard errors a two-sided 95% normal interval reaches each way.
const Z95 = 1.959963984540054

// Estimate is a value with its 95% interval. What the data cannot give is NaN.
type Estimate struct{ Value, Lower, Upper float64 }
