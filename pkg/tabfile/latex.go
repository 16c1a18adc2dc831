package tabfile

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"edmlab/pkg/frame"
)

// WriteLaTeX writes d as a table float for the booktabs package, with its title
// as the caption and its notes below. Numbers are rounded as for display.
func WriteLaTeX(w io.Writer, d *frame.Frame) error {
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs}\n\\begin{table}[htbp]\n\\centering\n")
	if d.Title() != "" {
		fmt.Fprintf(&out, "\\caption{%s}\n", latexText(d.Title()))
	}
	alignment := ""
	rows := make([][]string, d.Len()+1)
	for _, c := range d.Columns() {
		numeric := c.Kind() == frame.Number
		if numeric {
			alignment += "r"
		} else {
			alignment += "l"
		}
		rows[0] = append(rows[0], latexText(c.Name()))
		for i, cell := range c.Pretty() {
			if numeric && !c.Missing(i) {
				rows[i+1] = append(rows[i+1], latexNumber(cell))
			} else {
				rows[i+1] = append(rows[i+1], latexText(cell))
			}
		}
	}
	fmt.Fprintf(&out, "\\begin{tabular}{%s}\n\\toprule\n", alignment)
	for i, row := range rows {
		out.WriteString(strings.Join(row, " & ") + " \\\\\n")
		if i == 0 {
			out.WriteString("\\midrule\n")
		}
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	for _, note := range d.Notes() {
		fmt.Fprintf(&out, "\\par{\\footnotesize %s}\n", latexText(note))
	}
	out.WriteString("\\end{table}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func latexNumber(text string) string {
	if mantissa, exponent, found := strings.Cut(text, "e"); found {
		sign := strings.TrimPrefix(exponent[:1], "+")
		return fmt.Sprintf(`$%s\times10^{%s%s}$`, mantissa, sign, strings.TrimLeft(exponent[1:], "0"))
	}
	if strings.HasSuffix(text, "Inf") {
		return "$" + strings.TrimPrefix(text[:len(text)-3], "+") + `\infty$`
	}
	return strings.Replace(text, "-", "$-$", 1)
}

// latexText escapes text, and spells out the symbols that pdfLaTeX lacks.
func latexText(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case strings.ContainsRune("&%$#_{}", r):
			out.WriteString(`\` + string(r))
		case strings.ContainsRune("[]*", r):
			// Bare, these would be taken as arguments of the \\ before them.
			out.WriteString("{" + string(r) + "}")
		case unicode.IsControl(r):
			out.WriteByte(' ')
		default:
			out.WriteString(latexSymbol(r))
		}
	}
	return out.String()
}

func latexSymbol(r rune) string {
	const symbols = `\~^<>|"≥≤−≈χαβρτσμλκΔ∞√`
	commands := [...]string{
		`\textbackslash{}`, `\textasciitilde{}`, `\textasciicircum{}`, `\textless{}`, `\textgreater{}`, `\textbar{}`, `''`,
		`$\geq$`, `$\leq$`, `$-$`, `$\approx$`, `$\chi$`, `$\alpha$`, `$\beta$`, `$\rho$`, `$\tau$`, `$\sigma$`, `$\mu$`,
		`$\lambda$`, `$\kappa$`, `$\Delta$`, `$\infty$`, `$\surd$`,
	}
	if before, _, found := strings.Cut(symbols, string(r)); found {
		return commands[len([]rune(before))]
	}
	return string(r)
}
