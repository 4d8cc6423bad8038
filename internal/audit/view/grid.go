package view

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// maxCellWidth keeps one long name from widening every row.
const maxCellWidth = 48

// A grid is a table for a terminal. Its columns are a name, some numbers, and text.
type grid struct {
	head    []string
	numbers int
	rows    []gridRow
}

type gridRow struct {
	cells []string
	// severity, if any, colors the cell after the numbers.
	severity sanitize.Severity
}

// add adds a row of untrusted text.
func (g *grid) add(severity sanitize.Severity, cells ...string) {
	for i, cell := range cells {
		cells[i] = report.Escape(cell)
	}
	g.rows = append(g.rows, gridRow{cells, severity})
}

// write writes nothing if there are no rows.
func (g *grid) write(b *strings.Builder, color report.Color) {
	if len(g.rows) == 0 {
		return
	}
	widths := make([]int, len(g.head))
	for i, title := range g.head {
		widths[i] = len(title)
		for _, row := range g.rows {
			widths[i] = max(widths[i], min(uniseg.StringWidth(row.cells[i]), maxCellWidth))
		}
	}
	line := func(row gridRow) string {
		for i, cell := range row.cells {
			fill := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if i == g.numbers+1 && row.severity > 0 {
				cell = color.Paint(report.SeverityStyle(row.severity), cell)
			}
			if 0 < i && i <= g.numbers {
				row.cells[i] = fill + cell
			} else if i+1 < len(widths) {
				row.cells[i] = cell + fill
			}
		}
		return strings.Join(row.cells, "  ")
	}
	b.WriteString("\n" + color.Paint(report.Bold, line(gridRow{cells: g.head})) + "\n")
	for _, row := range g.rows {
		b.WriteString(line(row) + "\n")
	}
}
