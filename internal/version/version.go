// Package version says which edmlab this is.
package version

import "runtime/debug"

// Release is the number of the release that this source leads to.
const Release = "0.1.0"

// String returns the release, with the commit if the build recorded one.
func String() string {
	text := Release
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return text
	}
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			text += "+" + setting.Value[:min(12, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			text += ".modified"
		}
	}
	return text
}
