package chart

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"alquerque/internal/format"
)

// svgCanvas is a vg.Canvas that writes compact SVG, with letters as outlines.
type svgCanvas struct {
	body   bytes.Buffer
	glyphs *Glyphs
	pen
	saved []pen
}

// pen is the state that Push saves.
type pen struct {
	colour color.NRGBA
	width  vg.Length
	dashes []vg.Length
	// groups counts the transforms that were opened since the last Push.
	groups int
}

// SVG draws a picture as a file that needs no font. Each text's outlines have it as their title.
func SVG(p Picture) []byte {
	glyphs := new(Glyphs)
	drawing := glyphs.draw(p)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s">`+
		"<title>%[3]s</title><defs>%[4]s</defs>%[5]s</svg>\n",
		number(width), number(p.height()), html.EscapeString(format.Printable(p.Caption())), glyphs.Outlines(), drawing)
}

// Inline draws a picture as an element of a page, which must also hold g's outlines.
func (g *Glyphs) Inline(p Picture) string {
	return fmt.Sprintf(`<svg viewBox="0 0 %s %s" role="img" aria-label="%s">%s</svg>`,
		number(width), number(p.height()), html.EscapeString(format.Printable(p.Description())), g.draw(p))
}

func (g *Glyphs) draw(p Picture) string {
	canvas := &svgCanvas{glyphs: g}
	canvas.transform("matrix(1 0 0 -1 0 %s)", number(p.height()))
	vg.Initialize(canvas)
	paint(p, draw.NewCanvas(canvas, width, p.height()))
	canvas.closeGroups()
	return canvas.body.String()
}

// number writes a length to a tenth of a point.
func number[N vg.Length | float64](n N) string {
	return strconv.FormatFloat(math.Round(10*float64(n))/10, 'f', -1, 64)
}

func (c *svgCanvas) SetLineWidth(width vg.Length)                { c.width = width }
func (c *svgCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.dashes = dashes }

func (c *svgCanvas) SetColor(colour color.Color) {
	if colour == nil {
		colour = color.Black
	}
	c.colour = color.NRGBAModel.Convert(colour).(color.NRGBA)
}

func (c *svgCanvas) Rotate(radians float64) { c.transform("rotate(%.4g)", radians*180/math.Pi) }
func (c *svgCanvas) Translate(by vg.Point) {
	c.transform("translate(%s %s)", number(by.X), number(by.Y))
}
func (c *svgCanvas) Scale(x, y float64) { c.transform("scale(%g %g)", x, y) }

func (c *svgCanvas) transform(pattern string, args ...any) {
	fmt.Fprintf(&c.body, `<g transform="`+pattern+`">`, args...)
	c.groups++
}

func (c *svgCanvas) Push() {
	c.saved = append(c.saved, c.pen)
	c.groups = 0
}

func (c *svgCanvas) Pop() {
	c.closeGroups()
	last := len(c.saved) - 1
	c.pen, c.saved = c.saved[last], c.saved[:last]
}

func (c *svgCanvas) closeGroups() {
	for ; c.groups > 0; c.groups-- {
		c.body.WriteString("</g>")
	}
}

// paint returns the attributes that give a fill or a stroke the pen's colour.
func (c *svgCanvas) paint(what string) string {
	attributes := fmt.Sprintf(`%s="#%02x%02x%02x"`, what, c.colour.R, c.colour.G, c.colour.B)
	if c.colour.A < 0xFF {
		attributes += fmt.Sprintf(` %s-opacity="%.2f"`, what, float64(c.colour.A)/0xFF)
	}
	return attributes
}

func (c *svgCanvas) Fill(path vg.Path) {
	fmt.Fprintf(&c.body, `<path d="%s" %s/>`, pathData(path), c.paint("fill"))
}

func (c *svgCanvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	fmt.Fprintf(&c.body, `<path d="%s" fill="none" %s stroke-width="%s"`, pathData(path), c.paint("stroke"), number(c.width))
	if len(c.dashes) == 2 {
		fmt.Fprintf(&c.body, ` stroke-dasharray="%s %s"`, number(c.dashes[0]), number(c.dashes[1]))
	}
	c.body.WriteString("/>")
}

// DrawImage does nothing, since no chart holds an image.
func (c *svgCanvas) DrawImage(vg.Rectangle, image.Image) {}

// pathData writes lines and whole circles, which is all that the charts draw.
func pathData(path vg.Path) (data []byte) {
	for _, part := range path {
		x, y := number(part.Pos.X), number(part.Pos.Y)
		switch part.Type {
		case vg.MoveComp:
			data = fmt.Appendf(data, "M%s %s", x, y)
		case vg.LineComp:
			data = fmt.Appendf(data, "L%s %s", x, y)
		case vg.ArcComp:
			data = fmt.Appendf(data, "A%[1]s %[1]s 0 0 0 %[2]s %[4]sA%[1]s %[1]s 0 0 0 %[3]s %[4]s",
				number(part.Radius), number(part.Pos.X-part.Radius), number(part.Pos.X+part.Radius), y)
		case vg.CloseComp:
			data = append(data, 'z')
		}
	}
	return data
}
