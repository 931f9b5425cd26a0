package testbrowser

import (
	"time"

	"github.com/chromedp/cdproto/input"
)

// Touch puts a finger on the screen. Its events carry times of their own, so however
// fast or slow the machine is, two taps make a double tap only through [Tab.TapAgain].
func (tab Tab) Touch(at Spot) {
	tab.t.Helper()
	*tab.touched = time.Now().Add(max(0, time.Until(tab.touched.Add(time.Second))))
	tab.touch("touchStart", at)
}

// Slide moves the finger.
func (tab Tab) Slide(to Spot) { tab.touch("touchMove", to) }

// Lift takes the finger off the screen.
func (tab Tab) Lift() { tab.touch("touchEnd") }

// Tap taps an element once it is visible, and returns where.
func (tab Tab) Tap(selector string) Spot {
	tab.t.Helper()
	at := Centre(tab, selector)
	tab.Touch(at)
	tab.Lift()
	return at
}

// TapAgain makes the last tap a double tap, whatever is under the finger by now.
func (tab Tab) TapAgain(at Spot) {
	tab.touch("touchStart", at)
	tab.Lift()
}

// Swipe drags a finger from one element to another.
func (tab Tab) Swipe(from, to string) {
	tab.t.Helper()
	end := Centre(tab, to)
	tab.Touch(Centre(tab, from))
	tab.Slide(end)
	tab.Lift()
}

func (tab Tab) touch(event input.DispatchTouchEventType, spots ...Spot) {
	tab.t.Helper()
	*tab.touched = tab.touched.Add(60 * time.Millisecond)
	points := []*input.TouchPoint{}
	for _, at := range spots {
		points = append(points, &input.TouchPoint{X: float64(at.X), Y: float64(at.Y)})
	}
	Call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: event, TouchPoints: points, Timestamp: input.TimeSinceEpoch(tab.touched.UnixMilli()) / 1000,
	})
}
