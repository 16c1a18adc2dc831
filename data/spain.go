package data

import (
	"fmt"

	"edmlab/pkg/chart"
)

// SpainMap draws Spain's 17 autonomous communities and two cities as tiles. It
// takes one value for each, in the order of the education ministry's tables:
// Andalusia, Aragon, Asturias… La Rioja, Ceuta, Melilla.
func SpainMap(title string, values []float64, shading chart.Shading) *chart.Figure {
	places := []struct {
		name        string
		row, column int
	}{
		{"Andalusia", 3, 2}, {"Aragon", 1, 3}, {"Asturias", 0, 1}, {"Balearics", 2, 5}, {"Canaries", 4, 0},
		{"Cantabria", 0, 2}, {"C. y León", 1, 1}, {"La Mancha", 2, 3}, {"Catalonia", 1, 4}, {"Valencia", 2, 4},
		{"Extremad.", 2, 1}, {"Galicia", 0, 0}, {"Madrid", 2, 2}, {"Murcia", 3, 3}, {"Navarre", 0, 4},
		{"Basque C.", 0, 3}, {"La Rioja", 1, 2}, {"Ceuta", 4, 2}, {"Melilla", 4, 3},
	}
	if len(values) != len(places) {
		return chart.Failed(fmt.Errorf("a map of Spain takes %d values, not %d", len(places), len(values)))
	}
	tiles := chart.Tiles{Shading: shading}
	for i, place := range places {
		tiles.Tiles = append(tiles.Tiles, chart.Tile{Row: place.row, Column: place.column, Label: place.name, Value: values[i]})
	}
	return chart.New(title, "", "", tiles)
}
