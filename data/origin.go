package data

// Origin says where a data set came from. It converts to nb.Source.
type Origin struct {
	Label   string // shown under every result
	Private bool   // rows describe the user's own students
}

// The origins that are not a public data set.
var (
	YourFile  = Origin{Label: "your file", Private: true}
	Simulated = Origin{Label: "simulated"}
)

// Public returns the origin of a set in the Catalogue, with its credit and licence.
func Public(name string) Origin {
	label := "public data set " + name
	if set, err := Lookup(name); err == nil {
		label += " (" + set.Credit + "; " + set.Licence + ")"
	}
	return Origin{Label: label}
}
