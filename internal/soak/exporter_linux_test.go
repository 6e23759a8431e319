package soak

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is how long anything may take before it counts as never happening.
const patience = 2 * time.Minute

// exporter is a running daemon, which reads config.yml in dir and logs beside it.
type exporter struct {
	t        testing.TB
	dir, url string
	process  *os.Process
	client   *http.Client
	// exited is closed once exit is set.
	exited chan struct{}
	exit   error
	// ended says that the test has stopped or killed it.
	ended bool
}

// startExporter runs the daemon until the test ends, and then requires a clean
// stop. The command is the program, or something that executes it.
func startExporter(t testing.TB, dir string, command ...string) *exporter {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	must(t, err)
	log, err := os.Create(filepath.Join(dir, "exporter.log"))
	must(t, err)
	defer log.Close()
	cmd := exec.Command(command[0], append(command[1:], "--config.file=config.yml", "--web.listen-address=127.0.0.1:0", "--log.format=json")...)
	cmd.Dir, cmd.Stderr = dir, log
	cmd.Env = append(os.Environ(), "XDG_STATE_HOME="+dir) // for a configuration with no state_dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	must(t, cmd.Start())

	e := &exporter{
		t: t, dir: dir, process: cmd.Process, exited: make(chan struct{}),
		client: &http.Client{Timeout: patience, Transport: &http.Transport{MaxConnsPerHost: 1}},
	}
	go func() {
		defer close(e.exited)
		e.exit = cmd.Wait()
	}()
	t.Cleanup(e.stop)
	address := regexp.MustCompile(`"address":"(127\.0\.0\.1:\d+)"`)
	e.await("the daemon to listen", func() bool { return address.MatchString(e.log()) })
	e.url = "http://" + address.FindStringSubmatch(e.log())[1]
	return e
}

func (e *exporter) kill() {
	e.t.Helper()
	must(e.t, e.process.Kill())
	<-e.exited
	e.ended = true
	e.client.CloseIdleConnections()
}

func (e *exporter) stop() {
	if e.ended {
		return
	}
	e.ended = true
	e.client.CloseIdleConnections()
	_ = e.process.Signal(syscall.SIGTERM) // it has died if this fails, which exit shows
	select {
	case <-e.exited:
	case <-time.After(patience):
		_ = e.process.Kill()
		<-e.exited
	}
	if e.exit != nil {
		e.t.Errorf("the daemon did not stop cleanly: %v", e.exit)
	}
	if e.t.Failed() {
		e.t.Logf("the daemon's log:\n%.20000s", e.log())
	}
}

func (e *exporter) log() string {
	text, err := os.ReadFile(filepath.Join(e.dir, "exporter.log"))
	must(e.t, err)
	return string(text)
}

// eventually says whether something comes true. It ends the test if the daemon dies.
func (e *exporter) eventually(done func() bool) bool {
	e.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if done() {
			return true
		}
		select {
		case <-e.exited:
			e.t.Fatalf("the daemon has died: %v", e.exit)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return false
}

func (e *exporter) await(what string, done func() bool) {
	e.t.Helper()
	if !e.eventually(done) {
		e.t.Fatalf("waited %s for %s", patience, what)
	}
}

func (e *exporter) get(path string) ([]byte, error) {
	response, err := e.client.Get(e.url + path)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

// metrics is a scrape's text. Searching it, unlike parsing it, takes little CPU from the daemon.
type metrics []byte

func (e *exporter) scrape() metrics {
	e.t.Helper()
	text, err := e.get("/metrics")
	must(e.t, err)
	return text
}

// family returns a metric's values by their labels, as printed.
func (m metrics) family(name string) map[string]float64 {
	values := map[string]float64{}
	_, rest, _ := bytes.Cut(m, []byte("# TYPE "+name+" "))
	rest, _, _ = bytes.Cut(rest, []byte("\n#"))
	for line := range strings.Lines(string(rest)) {
		if sample, ok := strings.CutPrefix(strings.TrimSpace(line), name); ok {
			i := strings.LastIndexByte(sample, ' ')
			values[sample[:i]], _ = strconv.ParseFloat(sample[i+1:], 64)
		}
	}
	return values
}

// sum adds up the series of a metric whose labels have this text.
func (m metrics) sum(name, having string) (total float64) {
	for labels, value := range m.family(name) {
		if strings.Contains(labels, having) {
			total += value
		}
	}
	return total
}

func (m metrics) up(source string) bool { return m.sum("ogg_source_up", `source="`+source+`"`) > 0 }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// replaceFile writes a file in one move.
func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", []byte(text), 0o755); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
