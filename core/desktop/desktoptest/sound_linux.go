package desktoptest

import (
	"strconv"
	"testing"
	"time"
)

// A SoundServer is PulseAudio with one sink that plays into nothing.
type SoundServer struct {
	sandbox
	*Process
}

// StartSound starts a sound server.
func StartSound(t testing.TB) *SoundServer {
	t.Helper()
	s := &SoundServer{sandbox: newSandbox(t)}
	s.address = []string{"PULSE_SERVER=unix:" + s.path("pulse.sock"), "PULSE_COOKIE=" + s.path("cookie")}
	s.launch()
	return s
}

// Restart replaces the server with a new one at the same address. It ends any recording.
func (s *SoundServer) Restart() {
	s.t.Helper()
	s.Stop()
	s.launch()
}

func (s *SoundServer) launch() {
	s.t.Helper()
	s.Process = s.start(nil, "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
		"--realtime=no", "--high-priority=no", "--disable-shm=yes",
		// A monitor misses whatever a sink rewinds to insert.
		"-L", "module-null-sink sink_name=speakers norewinds=1 rate="+strconv.Itoa(SampleRate),
		"-L", "module-native-protocol-unix auth-anonymous=1 auth-cookie-enabled=0 socket="+s.path("pulse.sock"))
	s.await("speakers", "pactl", "list", "short", "sinks")
}

// A Recorder listens to the sink.
type Recorder struct {
	t       testing.TB
	process *Process
	pcm     buffer
	began   time.Time
}

// Record returns once the sink is being recorded.
func (s *SoundServer) Record() *Recorder {
	s.t.Helper()
	r := &Recorder{t: s.t}
	r.process = s.start(&r.pcm, "parec", "--device=speakers.monitor", "--raw", "--format=s16le", "--channels=1",
		"--rate="+strconv.Itoa(SampleRate), "--latency-msec=10")
	Eventually(s.t, "the recording to begin", func() bool { return len(r.pcm.bytes()) > 0 })
	r.began = time.Now()
	return r
}

// Stop returns everything that was played before the call, without the silence around it.
// To hear a sound to its end, use StopAfterSound.
func (r *Recorder) Stop() Recording {
	r.t.Helper()
	// The sink runs by the clock, so this waits out a recorder that lags behind it.
	played := time.Since(r.began) + 100*time.Millisecond
	Eventually(r.t, "the recording to catch up", func() bool { return r.recorded().Duration() >= played })
	r.process.Stop()
	return r.recorded().Trimmed()
}

// StopAfterSound waits for a sound and then for a pause, and stops.
func (r *Recorder) StopAfterSound() Recording {
	r.t.Helper()
	const pause = SampleRate * 3 / 10
	Eventually(r.t, "a sound to be played out", func() bool {
		all := r.recorded()
		return len(all.Trimmed()) > 0 && len(all[max(len(all)-pause, 0):].Trimmed()) == 0
	})
	return r.Stop()
}

func (r *Recorder) recorded() Recording { return FromPCM(r.pcm.bytes()) }
