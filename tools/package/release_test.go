package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func programFor(platform string) string {
	if strings.HasPrefix(platform, "windows") {
		return "amiroll.exe"
	}
	return "amiroll"
}

// namePlatform stands in for the compiler. Its program holds the platform's name.
func namePlatform(platform, _, folder string, _ ...string) error {
	return os.WriteFile(filepath.Join(folder, programFor(platform)), []byte(strings.Replace(platform, "/", "-", 1)), 0o600)
}

func TestAReleaseHasEachPlatformTheModuleAndTheirChecksums(t *testing.T) {
	out := writeTree(t, 0o644, "amiroll-terraform-1.2.3.zip", "roller.zip", "amiroll-1.0.0-linux-amd64.zip")
	if err := packageRelease(options{out: out, version: "1.2.3"}, namePlatform); err != nil {
		t.Fatal(err)
	}
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	var want string
	for _, platform := range []string{"darwin-amd64", "darwin-arm64", "linux-amd64", "linux-arm64", "windows-amd64"} {
		name := "amiroll-1.2.3-" + platform + ".zip"
		packed := read(name)
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(packed), name)
		archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		if err != nil {
			t.Fatal(err)
		}
		if program, _ := fs.ReadFile(archive, programFor(platform)); string(program) != platform || archive.File[0].Mode() != 0o755 {
			t.Errorf("%s holds %q, with the mode %v", name, program, archive.File[0].Mode())
		}
	}
	want += fmt.Sprintf("%x  amiroll-terraform-1.2.3.zip\n", sha256.Sum256(read("amiroll-terraform-1.2.3.zip")))
	if got := string(read("amiroll-1.2.3-SHA256SUMS")); got != want {
		t.Errorf("the checksums are\n%swant\n%s", got, want)
	}
}

func TestAFailedReleaseLeavesNoChecksums(t *testing.T) {
	const sums = "amiroll-1.2.3-SHA256SUMS"
	out, broken := writeTree(t, 0o644, sums), errors.New("it does not compile")
	err := packageRelease(options{out: out, version: "1.2.3"}, func(string, string, string, ...string) error { return broken })
	if _, gone := os.Stat(filepath.Join(out, sums)); !errors.Is(err, broken) || gone == nil {
		t.Errorf("got %v, and %v for the checksums", err, gone)
	}
}
