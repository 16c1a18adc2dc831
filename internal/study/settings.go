package study

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"edmlab/kernelext/notebook"
)

// Setting is a value for a parameter, as the user gave it.
type Setting struct {
	Notebook string // a short name; empty for every notebook that has the parameter
	Name     string
	Values   []string
	Split    bool // Values is one text, to be split at commas if the parameter is a list
	Repeated bool // it adds to a list that an earlier -p began
}

// ParseSettings reads the arguments of -p.
func ParseSettings(arguments []string) ([]Setting, error) {
	var settings []Setting
	for _, argument := range arguments {
		name, text, ok := strings.Cut(argument, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return nil, fmt.Errorf("-p takes NAME=VALUE with no space around the equals sign, not %q", argument)
		}
		repeated := slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == name })
		settings = append(settings, Setting{Name: name, Values: []string{text}, Split: true, Repeated: repeated})
	}
	return settings, nil
}

// ReadSettings reads a TOML file of parameters. Those under a [short-name]
// heading apply to that notebook alone, and override the others.
func ReadSettings(path string) ([]Setting, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		return nil, fmt.Errorf("%s: %w\nPut text in quotes, and a Windows path in single quotes: file = 'C:\\data\\marks.xlsx'", path, err)
	}
	settings, err := settingsFrom(values, "")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// settingsFrom converts decoded TOML or JSON.
func settingsFrom(values map[string]any, only string) ([]Setting, error) {
	var general, particular []Setting
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if section, ok := values[name].(map[string]any); ok && only == "" {
			settings, err := settingsFrom(section, name)
			if err != nil {
				return nil, err
			}
			particular = append(particular, settings...)
			continue
		}
		list, isList := values[name].([]any)
		if !isList {
			list = []any{values[name]}
		}
		setting := Setting{Notebook: only, Name: name, Split: !isList}
		for _, value := range list {
			switch value := value.(type) {
			case float64:
				setting.Values = append(setting.Values, strconv.FormatFloat(value, 'f', -1, 64))
			case string, bool, int64, json.Number:
				setting.Values = append(setting.Values, fmt.Sprint(value))
			default:
				return nil, fmt.Errorf("%s must be text in quotes, a number, true, false or a list of these", name)
			}
		}
		general = append(general, setting)
	}
	return append(general, particular...), nil
}

// valuesFor returns the values that the setting gives to a parameter.
func (s Setting) valuesFor(p notebook.Parameter) ([]string, error) {
	if !s.Split {
		return s.Values, nil
	}
	values, err := p.Split(s.Values[0])
	if s.Repeated && p.List() {
		values = slices.Concat(p.Values, values)
	}
	return values, err
}
