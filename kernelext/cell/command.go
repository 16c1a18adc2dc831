package cell

import (
	"strings"
	"unicode"
)

// Command is a line that starts with % or !, or a whole %%name cell.
type Command struct {
	Line int
	Name string // "%env", "%%bash", "!" or "!*"
	Text string // what follows the name
	Body string // for %%name, the rest of the cell in whole lines
}

// Args splits the command's text on blanks. Double quotes group words, and
// inside them \n, \t, \" and \\ are escapes.
func (c Command) Args() []string {
	var args []string
	var word strings.Builder
	var started, quoted bool
	text := []rune(c.Text)
	for i := 0; i < len(text); i++ {
		r := text[i]
		switch {
		case r == '"':
			started, quoted = true, !quoted
		case !quoted && unicode.IsSpace(r):
			if started {
				args = append(args, word.String())
			}
			word.Reset()
			started = false
		default:
			if quoted && r == '\\' && i+1 < len(text) {
				if k := strings.IndexRune(`nt"\`, text[i+1]); k >= 0 {
					r = rune("\n\t\"\\"[k])
					i++
				}
			}
			word.WriteRune(r)
			started = true
		}
	}
	if started {
		args = append(args, word.String())
	}
	return args
}

// OpensMain reports whether the lines after the command are the body of main.
func (c Command) OpensMain() bool { return c.Name == "%%" || c.Name == "%main" }

func parseCommand(line string, number int) Command {
	for _, name := range []string{"!*", "!"} {
		if text, ok := strings.CutPrefix(line, name); ok {
			return Command{Line: number, Name: name, Text: text}
		}
	}
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		end = len(line)
	}
	return Command{Line: number, Name: line[:end], Text: strings.TrimSpace(line[end:])}
}

// Split separates a cell's commands from its Go code. The code keeps every
// byte's position, because commands and package clauses are blanked. main is
// the offset at which the body of main starts, or -1.
func Split(source string) (commands []Command, code string, main int) {
	main = -1
	lines := strings.SplitAfter(source, "\n")
	var out strings.Builder
	for i := 0; i < len(lines); i++ {
		line := strings.TrimPrefix(lines[i], "//gonb:")
		isCommand := strings.HasPrefix(line, "%") || strings.HasPrefix(line, "!")
		if !isCommand && !strings.HasPrefix(line, "package ") || endsInsideLiteral(out.String()) {
			out.WriteString(lines[i])
			continue
		}
		if name := parseCommand(line, 0).Name; name == "%time" || name == "%%time" {
			// The rest of the line, and of the cell, is code.
			end := strings.Index(lines[i], name) + len(name)
			out.WriteString(blank(lines[i][:end]) + lines[i][end:])
			commands = append(commands, Command{Line: i + 1, Name: "%time"})
			continue
		}
		out.WriteString(blank(lines[i]))
		if !isCommand {
			continue
		}
		first := i + 1
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, `\`) && i+1 < len(lines) {
			i++
			out.WriteString(blank(lines[i]))
			line = line[:len(line)-1] + " " + strings.TrimRight(lines[i], "\r\n")
		}
		command := parseCommand(line, first)
		if first == 1 && len(command.Name) > 2 && strings.HasPrefix(command.Name, "%%") {
			if command.Body = strings.Join(lines[i+1:], ""); command.Body != "" {
				command.Body = strings.TrimSuffix(command.Body, "\n") + "\n"
			}
			return []Command{command}, blank(source), -1
		}
		if command.OpensMain() && main < 0 {
			main = out.Len()
		}
		commands = append(commands, command)
	}
	return commands, out.String(), main
}

// blank replaces every byte but the line ends with a space.
func blank(text string) string {
	out := []byte(text)
	for i, b := range out {
		if b != '\n' {
			out[i] = ' '
		}
	}
	return string(out)
}
