package tool

import (
	"sync"
	"time"
)

// progressInterval keeps a waiting call alive: clients drop one that is silent for a minute.
const progressInterval = 10 * time.Second

// keepReporting repeats the latest progress message until stop is called.
func keepReporting(send func(string)) (report func(string), stop func()) {
	var (
		mu      sync.Mutex
		timer   *time.Timer
		latest  = "Working"
		stopped bool
	)
	report = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if stopped {
			return
		}
		if message != "" {
			latest = message
		}
		send(latest)
		timer.Reset(progressInterval)
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(progressInterval, func() { report("") })
	return report, func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
		timer.Stop()
	}
}
