package chart

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// texts returns the text in a picture, and fails unless its SVG is well formed.
func texts(t *testing.T, p Picture) (found []string) {
	t.Helper()
	svg := SVG(p)
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("%s: the SVG holds a number that is not finite", p.Caption())
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return found
		}
		testkit.Check(t, err)
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			found = append(found, string(data))
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	c := Chart{
		Title: "<script>&", Sideways: true,
		X:      Axis{Categories: []string{"=1+1", "a\x00b\nc", strings.Repeat("long", 500) + "end"}},
		Y:      Axis{Label: "Share", Scale: Percent},
		Layers: []Layer{Bars{Series: []Series{{Name: "</svg>", Values: []float64{0.2, 0.4, 1}}}}},
	}
	found := texts(t, c)
	for _, want := range []string{"<script>&", "=1+1", "a b c", "</svg>", "40%"} {
		if !slices.Contains(found, want) {
			t.Errorf("%q is missing from %q", want, found)
		}
	}
	if !slices.ContainsFunc(found, func(s string) bool { return len(s) < 50 && strings.HasSuffix(s, "end") }) {
		t.Errorf("the long name lost its end: %q", found)
	}
}

func TestAwkwardDataStillDraws(t *testing.T) {
	odd := []Point{{X: 1, Y: math.NaN()}, {X: 0, Y: 0}, {X: 2, Y: 3, Low: math.Inf(-1), High: 4}}
	for _, scale := range []Scale{Linear, Whole, Percent, Log} {
		for _, points := range [][]Point{nil, odd[:1], odd[1:2], odd} {
			axis := Axis{Scale: scale}
			c := Chart{Title: "odd", X: axis, Y: axis, Layers: []Layer{Line{Points: points}, Dots{Points: points}, Rule{}}}
			if found := texts(t, c); len(found) < 3 {
				t.Errorf("scale %d, points %v: an axis has no labels: %q", scale, points, found)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		scale     Scale
		low, high float64
		want      string
	}{
		{Whole, 0, 2.1, "0 1 2"},
		{Percent, 0, 1, "0% 20% 40% 60% 80% 100%"},
		{Linear, -0.31, 0.11, "-0.3 -0.2 -0.1 0 0.1"},
		{Whole, 0, 1.2e6, "0 200k 400k 600k 800k 1M 1.2M"},
		{Log, 80, 12000, "100 200 500 1k 2k 5k 10k"},
	} {
		var labels []string
		for _, tick := range (Axis{Scale: test.scale}).ticks(test.low, test.high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("%v to %v: got %s, want %s", test.low, test.high, got, test.want)
		}
	}
}

func TestHeatIsReproducible(t *testing.T) {
	h := Heat{Title: "Heat", Spots: map[game.Point]Spot{0: {-1, "low"}, 14: {2, "high"}}}
	if found := texts(t, h); !slices.Contains(found, "low") || !slices.Contains(found, "high") {
		t.Errorf("labels are missing from %q", found)
	}
	first, err := PNG(h)
	testkit.Check(t, err)
	second, _ := PNG(h)
	size, err := png.DecodeConfig(bytes.NewReader(first))
	if err != nil || size.Width != 950 || !bytes.Equal(first, second) {
		t.Errorf("width %d, error %v, same bytes %t", size.Width, err, bytes.Equal(first, second))
	}
}

func TestPlotsNeedNoFont(t *testing.T) {
	svg := string(SVG(Chart{Title: "Draw – 5%", X: Axis{Label: "Zoë’s −3"}}))
	if strings.Contains(svg, "<text") || strings.Contains(svg, "font") || strings.Count(svg, `<path id="g44" d="M`) != 1 {
		t.Errorf("the letters are not outlines: %s", svg)
	}
	// The typeface has no such letters, so the reader's must fit the room.
	if svg := string(SVG(Chart{Title: "棋手"})); !strings.Contains(svg, "textLength=") || !strings.Contains(svg, ">棋手</text>") {
		t.Errorf("a name in another script is lost: %s", svg)
	}
}

func TestHeatLabelsFitTheirCircles(t *testing.T) {
	for _, label := range []string{"1", "(−10.3)", "(−100.0)", ">99.9%"} {
		size := Heat{Spots: map[game.Point]Spot{0: {1, label}}}.labelSize()
		if corner := math.Hypot(float64(lettering(size).Width(label)), float64(size)) / 2; corner > float64(heatRadius) || size < 8 {
			t.Errorf("%s, at size %.1f, reaches %.1f from the centre", label, size, corner)
		}
	}
}

func TestEvenATinyIntervalShowsBesideItsDot(t *testing.T) {
	for _, sideways := range []bool{false, true} {
		darkPixels := func(p Point) (count int) {
			axis := Axis{Max: 1}
			text, err := PNG(Chart{X: axis, Y: axis, Sideways: sideways, Layers: []Layer{Dots{Colour: Ink, Points: []Point{p}}}})
			testkit.Check(t, err)
			picture, err := png.Decode(bytes.NewReader(text))
			testkit.Check(t, err)
			for y := range picture.Bounds().Dy() {
				for x := range picture.Bounds().Dx() {
					if red, _, _, _ := picture.At(x, y).RGBA(); red < 0x8000 {
						count++
					}
				}
			}
			return count
		}
		if bare, ranged := darkPixels(Point{X: 0.5, Y: 0.5}), darkPixels(Point{0.5, 0.5, 0.498, 0.502}); ranged < bare+25 {
			t.Errorf("sideways %t: the interval adds %d pixels", sideways, ranged-bare)
		}
	}
}
