package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// releasePlatforms are those for which a release has the command.
var releasePlatforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64"}

// compiler is compile, which takes minutes for each platform.
type compiler func(platform, version, folder string, mains ...string) error

// packageRelease zips the command for each platform, and lists those zips and the module's with their checksums.
func packageRelease(chosen options, build compiler) error {
	sums := filepath.Join(chosen.out, "amiroll-"+chosen.version+"-SHA256SUMS")
	// A build that is cut short must not leave an earlier one's checksums.
	if err := os.RemoveAll(sums); err != nil {
		return err
	}
	names := []string{moduleArchive(chosen.version)}
	for _, platform := range releasePlatforms {
		name := "amiroll-" + chosen.version + "-" + strings.Replace(platform, "/", "-", 1) + ".zip"
		if err := packageCommand(platform, chosen.version, filepath.Join(chosen.out, name), build); err != nil {
			return err
		}
		names = append(names, name)
	}
	var lines []byte
	for _, name := range slices.Sorted(slices.Values(names)) {
		content, err := os.ReadFile(filepath.Join(chosen.out, name))
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(sums, lines, 0o644)
}

func packageCommand(platform, version, target string, build compiler) (err error) {
	scratch, err := os.MkdirTemp("", "amiroll-package")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	fmt.Println("building the command for", platform)
	if err := build(platform, version, scratch, "./cmd/amiroll"); err != nil {
		return err
	}
	name := "amiroll"
	if strings.HasPrefix(platform, "windows/") {
		name += ".exe"
	}
	return writeZip(target, []entry{{name: name, source: filepath.Join(scratch, name), mode: 0o755}})
}
