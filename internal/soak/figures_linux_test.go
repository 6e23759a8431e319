package soak

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// What the long soak demands.
const (
	maxScrape = 50 * time.Millisecond
	maxMemory = 100e6
	maxDisk   = 3e9
	// maxGrowth is how much more memory the last quarter of a run may use than the second.
	maxGrowth = 1.1
	// minPace is the share of the planned rate that must have been written and counted.
	minPace = 0.97
)

// figures are what a long soak measured. Memory is resident bytes.
type figures struct {
	*run
	series, purged, replaced int
	records                  int64
	rate                     float64
	scrapeCPU                time.Duration
	early, late, peak        float64
}

func (r *run) figures() figures {
	f := figures{run: r, peak: r.peakMemory()}
	m := r.scrape()
	f.series = bytes.Count(m, []byte("\n")) - 1 - bytes.Count(m, []byte("\n#"))
	f.early, f.late = growth(r.resident, 0.5)
	f.scrapeCPU = r.usualCPUPerScrape()
	for _, l := range r.site.loads {
		f.records += l.written.inserts + l.written.updates + l.written.deletes
		f.rate += float64(l.written.bytes) / r.took.Seconds()
		f.purged, f.replaced = f.purged+l.purged, f.replaced+l.replaced
	}
	return f
}

// usualCPUPerScrape is a median. One sample lasts seconds, so a busy neighbour can spoil it.
func (r *run) usualCPUPerScrape() time.Duration {
	samples := make([]time.Duration, 5)
	for i := range samples {
		samples[i] = r.cpuPerScrape(2 * r.site.interval)
	}
	r.t.Logf("CPU a scrape: %v", samples)
	return quantile(samples, 0.5)
}

// growth returns a quantile of the second quarter and of the last.
func growth(resident []float64, q float64) (early, late float64) {
	n := len(resident)
	early = quantile(resident[n/4:n/2+1], q)
	late = quantile(resident[n*3/4:], q)
	return early, late
}

// judge holds the first run to fixed limits, and a larger one to the first's cost for each process.
func judge(t *testing.T, all []figures) {
	base := all[0]
	if p99 := quantile(base.latencies, 0.99); p99 >= maxScrape {
		t.Errorf("the 99th percentile of scrapes is %s; the limit is %s", p99, maxScrape)
	}
	if base.peak >= maxMemory {
		t.Errorf("memory reached %s MB; the limit is %s", megabytes(base.peak), megabytes(maxMemory))
	}
	for _, f := range all {
		n := f.site.processes
		if f.late > maxGrowth*f.early {
			t.Errorf("%d processes: memory grew from %s to %s MB", n, megabytes(f.early), megabytes(f.late))
		}
		if f.rate < minPace*f.site.rate {
			t.Errorf("%d processes: only %s MB/s were written; the daemon or the machine did not keep up", n, megabytes(f.rate))
		}
		if f.site.peakDisk >= maxDisk {
			t.Errorf("%d processes: the trails took %s MB of disk", n, megabytes(f.site.peakDisk))
		}
		times := n / base.site.processes
		if f.scrapeCPU > time.Duration(times)*base.scrapeCPU || f.peak > float64(times)*base.peak {
			t.Errorf("%d times the processes cost %.1f times the CPU a scrape and %.1f times the memory",
				times, f.scrapeCPU.Seconds()/base.scrapeCPU.Seconds(), f.peak/base.peak)
		}
	}
}

func table(all []figures) string {
	var names []string
	cells := map[string][]string{}
	for i, f := range all {
		for _, row := range f.rows() {
			if cells[row[0]] = append(cells[row[0]], row[1]); i == 0 {
				names = append(names, row[0])
			}
		}
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, name := range names {
		fmt.Fprintf(w, "%s\t%s\n", name, strings.Join(cells[name], "\t"))
	}
	w.Flush()
	return text.String()
}

func (f figures) rows() [][2]string {
	pair := func(a, b int) string { return fmt.Sprint(a, ", ", b) }
	scrape := func(q float64) string { return milliseconds(quantile(f.latencies, q)) }
	return [][2]string{
		{"Processes, trails", pair(f.site.processes, trails)},
		{"Time under load", f.took.Round(time.Second).String()},
		{"Written, MB/s", megabytes(f.rate)},
		{"Records", fmt.Sprint(f.records)},
		{"Files purged, replaced", pair(f.purged, f.replaced)},
		{"Most on disk, MB", megabytes(f.site.peakDisk)},
		{"Rounds of faults", fmt.Sprint(f.rounds)},
		{"Scrapes, series in each", pair(len(f.latencies), f.series)},
		{"Scrape, ms: median, p99, longest", scrape(0.5) + ", " + scrape(0.99) + ", " + scrape(1)},
		{"CPU a scrape, ms", milliseconds(f.scrapeCPU)},
		{"CPU under load, cores", fmt.Sprintf("%.2f", f.busy.Seconds()/f.took.Seconds())},
		{"Memory, MB: second quarter, last, peak", megabytes(f.early) + ", " + megabytes(f.late) + ", " + megabytes(f.peak)},
		{"Goroutines before, after", pair(f.before.goroutines, f.after.goroutines)},
		{"Descriptors before, after", pair(f.before.descriptors, f.after.descriptors)},
		{"Children before, after", pair(f.before.children, f.after.children)},
	}
}

func megabytes[N int64 | float64](bytes N) string { return fmt.Sprintf("%.1f", float64(bytes)/1e6) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1e3) }
