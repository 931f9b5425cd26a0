// Package testbrowser drives a headless Chromium or Firefox in tests. A test fails
// if one of its pages throws an exception, or in Chromium logs an error.
package testbrowser

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"alquerque/internal/testkit"
)

// stepTimeout bounds one step. It is only reached when a test is about to fail.
const stepTimeout = 2 * time.Minute

// Browser is a running Chromium.
type Browser struct{ ctx context.Context }

// Start runs Chromium until the test ends, or skips as testkit.Slow and testkit.Program do.
func Start(t testing.TB) Browser {
	t.Helper()
	testkit.Slow(t)
	program := testkit.Program(t, "chromium", "chromium-browser", "google-chrome")
	home, err := os.MkdirTemp("", "browser")
	testkit.Check(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(stepTimeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Env("XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stop()
		release()
		os.RemoveAll(home)
	})
	testkit.Check(t, chromedp.Do(ctx))
	return Browser{ctx}
}

// Tab is a page with cookies and storage of its own, like another visitor's.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Open loads an address in a new tab. Errors in its console fail the test,
// except those that contain one of the expected texts.
func (b Browser) Open(t testing.TB, address string, expected ...string) Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	tab := Tab{t, ctx}
	testkit.Check(t, chromedp.Do(ctx))
	const lastMessage = "the test is over"
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for m, err := range messages {
			if err != nil || m.Text == lastMessage {
				return
			}
			isExpected := slices.ContainsFunc(expected, func(part string) bool { return strings.Contains(m.Text, part) })
			if (m.IsException() || m.Type == chromedp.ConsoleError) && !isExpected {
				t.Errorf("console: %v", m)
			}
		}
	}()
	t.Cleanup(func() {
		// Messages keep their order, so none is missed once this one has come.
		if _, err := run(tab, chromedp.Evaluate[bool](`console.log("`+lastMessage+`"), true`)); err == nil {
			<-drained
		}
		closeTab()
		<-drained
	})
	tab.Do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	return tab
}

// FileURL returns the address of the file at an absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func run[T any](tab Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, stepTimeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Run returns the value of an action, and ends the test if it fails.
func Run[T any](tab Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	value, err := run(tab, action)
	testkit.Check(tab.t, err)
	return value
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](tab Tab, expression string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](expression))
}

// Do runs steps in order, and ends the test if one fails.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	Run(tab, chromedp.Steps(steps...))
}

// UsePhone gives the tab a phone's touch screen, 375 pixels wide, and fails the
// test if the page then scrolls sideways.
func (tab Tab) UsePhone() {
	tab.t.Helper()
	const width = 375
	tab.Do(chromedp.EmulateViewport(width, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	if got := Eval[int](tab, "document.documentElement.scrollWidth"); got > width {
		tab.t.Errorf("the page is %d pixels wide on a screen of %d", got, width)
	}
}
