package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/oggexporter/ogg_exporter/internal/testenv"
)

const (
	stateDir  = "/var/lib/ogg_exporter"
	stateUnit = "ogg_exporter-state.service"
)

func TestEachSystemdGivesTheLedgerAFolder(t *testing.T) {
	for _, release := range []int{el7, el8, el9} {
		want := map[string]string{"Wants": stateUnit, "After": stateUnit, "ReadWriteDirectories": "-" + stateDir, "UMask": "0022"}
		if release > el7 {
			want["StateDirectory"] = filepath.Base(stateDir)
		}
		settings := settingsOn(t, release, read(t, unitFile))
		for directive, value := range want {
			if !slices.Contains(settings[directive], value) {
				t.Errorf("systemd %d: %s is %q, and lacks %s", release, directive, settings[directive], value)
			}
		}
	}
}

func TestTheFolderGoesToTheUserOfTheDropIn(t *testing.T) {
	shell := testenv.Tool(t, "sh")
	tools := t.TempDir()
	for name, script := range map[string]string{"systemctl": "echo User=ogg", "chown": `echo "$@"`} {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(t.TempDir(), "state")
	commands := strings.Join(settingsOn(t, el7, read(t, "systemd/"+stateUnit))["ExecStart"], "\n")
	commands = strings.NewReplacer("$$", "$", stateDir, dir).Replace(commands)
	start := func() {
		t.Helper()
		cmd := exec.Command(shell, "-ec", "umask 077\n"+commands)
		cmd.Env = []string{"PATH=" + tools}
		if output, err := cmd.CombinedOutput(); err != nil || string(output) != "-Rh ogg "+dir+"/\n" {
			t.Fatalf("chown got %q: %v", output, err)
		}
	}

	start()
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o755 {
		t.Errorf("another user cannot read the folder: %v, %v", info, err)
	}
	ledger := filepath.Join(dir, "ledger.db")
	write(t, ledger, "losses")
	start()
	if read(t, ledger) != "losses" {
		t.Error("a second start changed the ledger")
	}
}

// A package manager removes only what the package lists, and what its scripts remove.
func TestThePackageNeverRemovesTheLedger(t *testing.T) {
	files, _ := filepath.Glob("package/*")
	for _, path := range files {
		for line := range strings.Lines(read(t, path)) {
			if strings.Contains(line, "/var/lib") && !strings.HasPrefix(line, "#") {
				t.Errorf("%s: %s", path, line)
			}
		}
	}
	if !strings.Contains(read(t, "package/nfpm.yml"), "dst: /usr/lib/systemd/system/"+stateUnit) {
		t.Errorf("the package lacks %s", stateUnit)
	}
}

func TestTheImageHasAVolumeForTheLedger(t *testing.T) {
	stages := strings.Split(read(t, "../Dockerfile"), "\nFROM ")
	rest := stages[len(stages)-1]
	// In this order: a change to a folder after its VOLUME may be dropped.
	for _, want := range []string{"RUN install -d -m 755 -o 65534 -g 65534 " + stateDir + "\n", "VOLUME " + stateDir + "\n", "USER 65534:65534\n"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("the image lacks %q in its place", want)
		}
	}
}

func TestTheSidecarsLedgerLiesOnTheTrailsVolume(t *testing.T) {
	type mount struct {
		Name     string
		Path     string `yaml:"mountPath"`
		SubPath  string `yaml:"subPath"`
		ReadOnly bool   `yaml:"readOnly"`
	}
	var set struct {
		Spec struct {
			Template struct {
				Spec struct {
					Containers []struct {
						Mounts []mount `yaml:"volumeMounts"`
					}
				}
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(t, "kubernetes/sidecar.yml")), &set); err != nil {
		t.Fatal(err)
	}
	writable := slices.DeleteFunc(set.Spec.Template.Spec.Containers[0].Mounts, func(m mount) bool { return m.ReadOnly })
	if want := []mount{{Name: "data", Path: stateDir, SubPath: "ogg_exporter"}}; !slices.Equal(writable, want) {
		t.Errorf("it may write to %+v, want %+v", writable, want)
	}
}

func TestComposeKeepsTheLedgerInANamedVolume(t *testing.T) {
	var project struct {
		Services map[string]struct {
			User    string
			Volumes []string
		}
		Volumes map[string]struct{}
	}
	if err := yaml.Unmarshal([]byte(read(t, "compose/exporter.yml")), &project); err != nil {
		t.Fatal(err)
	}
	exporter := project.Services["exporter"]
	if _, named := project.Volumes["ledger"]; !named || !slices.Contains(exporter.Volumes, "ledger:"+stateDir) {
		t.Errorf("it mounts %q, and names the volumes %v", exporter.Volumes, project.Volumes)
	}
	if exporter.User != "" {
		t.Errorf("it runs as %s, but a new volume belongs to the image's user", exporter.User)
	}
}
