package testbrowser

import (
	"github.com/chromedp/chromedp"

	"alquerque/internal/testkit"
)

// Beside opens another tab of the same visitor, which lasts until the test ends or it is closed.
func (tab Tab) Beside(address string) (other Tab, closeIt func()) {
	tab.t.Helper()
	other = tab
	other.ctx, closeIt = chromedp.NewContext(tab.ctx)
	tab.t.Cleanup(closeIt)
	testkit.Check(tab.t, chromedp.Do(other.ctx))
	other.Do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	return other, closeIt
}
