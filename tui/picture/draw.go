package main

import (
	"fmt"
	"html"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

// palette is a terminal's colour scheme.
type palette struct {
	background, foreground string
	basic                  [8]string
}

var (
	darkPalette  = palette{"#15181e", "#dde2ea", [8]string{"#15181e", "#f47c7c", "#7fd68a", "#e8c46c", "#7aa7f5", "#cf95e8", "#66cbdc", "#dde2ea"}}
	lightPalette = palette{"#ffffff", "#22262c", [8]string{"#22262c", "#c62f2f", "#1d7f37", "#946a00", "#1d5fd0", "#8a3fc0", "#12798a", "#ffffff"}}
)

// In pixels. At this size DejaVu Sans Mono's box lines meet from cell to cell.
const cellWidth, cellHeight, fontSize, padding = 15, 29, 25, 28

func pictureSize(columns, rows int) (width, height int) {
	return columns*cellWidth + 2*padding, rows*cellHeight + 2*padding
}

// draw turns a screen, with its escape sequences, into a page on which every character sits in its cell.
func draw(screen string, columns, rows int, colours palette) string {
	cells := cellbuf.NewBuffer(columns, rows)
	cellbuf.SetContent(cells, screen)
	var page strings.Builder
	fmt.Fprintf(&page, `<!doctype html><meta charset="utf-8"><style>body{background:%s;font:%dpx/%dpx "DejaVu Sans Mono",Menlo,monospace}`+
		`span{position:absolute;height:%[3]dpx;text-align:center}</style>`, colours.background, fontSize, cellHeight)
	for y := range rows {
		for x := range columns {
			if cell := cells.Cell(x, y); cell != nil && cell.Width > 0 {
				fmt.Fprintf(&page, `<span style="left:%dpx;top:%dpx;width:%dpx;%s">%s</span>`,
					padding+x*cellWidth, padding+y*cellHeight, cell.Width*cellWidth, colours.css(cell.Style), html.EscapeString(cell.String()))
			}
		}
	}
	return page.String()
}

func (p palette) css(style cellbuf.Style) string {
	ink, css := p.foreground, ""
	if basic, ok := style.Fg.(ansi.BasicColor); ok {
		ink = p.basic[basic%8]
	} else if style.Fg != nil {
		r, g, b, _ := style.Fg.RGBA()
		ink = fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	if style.Attrs&cellbuf.FaintAttr != 0 {
		ink = fmt.Sprintf("color-mix(in srgb,%s 55%%,%s)", ink, p.background)
	}
	if style.Attrs&cellbuf.ReverseAttr != 0 {
		ink, css = p.background, "background:"+ink+";"
	}
	if style.Attrs&cellbuf.BoldAttr != 0 {
		css += "font-weight:bold;"
	}
	return css + "color:" + ink
}
