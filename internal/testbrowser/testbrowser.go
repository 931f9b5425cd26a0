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

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"alquerque/internal/testkit"
)

// stepTimeout bounds one step. It is only reached when a test is about to fail.
const stepTimeout = 2 * time.Minute

// Browser is a running Chromium.
type Browser struct {
	ctx context.Context
	// idle holds the tabs of tests that have ended. To clear one costs far less than to open another.
	idle chan context.Context
}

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
		// Each window would draw its own controls as pages, and keep a process in reserve.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,BackForwardCache"),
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
	return Browser{ctx, make(chan context.Context, 8)}
}

// Tab is a page with cookies and storage of its own, like another visitor's.
type Tab struct {
	t   testing.TB
	ctx context.Context
	// touched is the time of the last touch event.
	touched *time.Time
}

// Open loads an address in a tab that has nothing stored for it. Errors in its console fail the test,
// except those that contain one of the expected texts.
func (b Browser) Open(t testing.TB, address string, expected ...string) Tab {
	t.Helper()
	tab := b.emptyTab(t, address)
	const lastMessage = "the test is over"
	listening, stop := context.WithCancel(tab.ctx)
	messages, drained := chromedp.Console(listening), make(chan struct{})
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
		stop()
		<-drained
		if _, err := run(tab, chromedp.Navigate("about:blank")); err == nil && !t.Failed() && len(b.idle) < cap(b.idle) {
			b.idle <- tab.ctx
		}
	})
	tab.Do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	return tab
}

func (b Browser) emptyTab(t testing.TB, address string) Tab {
	t.Helper()
	tab := Tab{t: t, touched: new(time.Time)}
	select {
	case tab.ctx = <-b.idle:
		Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
		Call(tab, network.ClearBrowserCache, cdp.Empty{})
		Call(tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: address, StorageTypes: "all"})
	default:
		tab.ctx, _ = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext()) // it ends with the browser
		testkit.Check(t, chromedp.Do(tab.ctx))
	}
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

// Call sends a command of the DevTools protocol, and ends the test if it fails.
func Call[Parameters, Result any](tab Tab, command cdp.Command[Parameters, Result], parameters Parameters) {
	tab.t.Helper()
	tab.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, command, parameters)
		return err
	}))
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
