package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// player is the path of command player, built with mutants in.
type player string

// build compiles the mutants in through an overlay, so that the tree stays as it is.
func build(mutants []mutant, scratch string) (player, error) {
	sources, err := readProduct("internal")
	if err != nil {
		return "", err
	}
	files, err := inject(sources, mutants)
	if err != nil {
		return "", fmt.Errorf("%w\nThe mutants are in %s", err, catalogPath)
	}
	overlay, err := writeOverlay(files, scratch)
	if err != nil {
		return "", err
	}
	program := filepath.Join(scratch, "player.exe")
	if output, err := exec.Command("go", "build", "-overlay", overlay, "-ldflags", "-s -w", "-o", program, "./tools/mutants/player").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%sa mutant no longer compiles (%w); fix those named above in %s", output, err, catalogPath)
	}
	return player(program), nil
}

func writeOverlay(files map[string]string, scratch string) (string, error) {
	replace := map[string]string{}
	for path, text := range files {
		replace[path] = filepath.Join(scratch, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[path], []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, os.WriteFile(overlay, text, 0o644)
}

// catch is a seed on which a promise is broken.
type catch struct {
	Seed      uint64
	Violation string
}

func seedsOf(catches []catch) []uint64 {
	seeds := make([]uint64, len(catches))
	for i, each := range catches {
		seeds[i] = each.Seed
	}
	return seeds
}

// command plays the seeds with one mutant switched on, or none if it has no name.
func (p player) command(m mutant, from, to uint64) *exec.Cmd {
	command := exec.Command(string(p), "-promise", strconv.Itoa(m.Promise), "-draws", m.Draws, "-long="+strconv.FormatBool(m.Long), "-from", fmt.Sprint(from), "-to", fmt.Sprint(to))
	command.Env = append(os.Environ(), switchVariable+"="+m.Name, "GOMAXPROCS=1")
	return command
}

// firstBreach returns nil if the mutant's promise holds on all of the seeds.
func (p player) firstBreach(m mutant, from, to uint64) (*catch, error) {
	var complaints bytes.Buffer
	command := p.command(m, from, to)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("the player failed (%w): %s", err, &complaints)
	}
	if len(output) == 0 {
		return nil, nil
	}
	var found catch
	return &found, json.Unmarshal(output, &found)
}

// hunt finds up to wanted seeds on which the mutant breaks its promise, and amiroll as it is breaks none.
func (p player) hunt(m mutant, remembered []uint64, lastSeed uint64, wanted int) ([]catch, error) {
	var catches []catch
	search := func(from, to uint64) error {
		for len(catches) < wanted && from <= to {
			found, err := p.firstBreach(m, from, to)
			if found == nil || err != nil {
				return err
			}
			unmutated, err := p.firstBreach(mutant{Long: m.Long}, found.Seed, found.Seed)
			if err != nil {
				return err
			}
			if from = found.Seed + 1; unmutated == nil && !slices.Contains(seedsOf(catches), found.Seed) {
				catches = append(catches, *found)
			}
		}
		return nil
	}
	for _, seed := range remembered {
		if err := search(seed, seed); err != nil {
			return nil, err
		}
	}
	if err := search(1, lastSeed); err != nil {
		return nil, err
	}
	if len(catches) == 0 {
		return nil, fmt.Errorf("no seed up to %d shows it to break promise %d: a checker has a hole, the generator never draws what it needs, or the edit no longer breaks anything", lastSeed, m.Promise)
	}
	return catches, nil
}

func (p player) tell(m mutant, seed uint64) error {
	command := p.command(m, seed, seed)
	command.Args, command.Stdout, command.Stderr = append(command.Args, "-story"), os.Stdout, os.Stderr
	return command.Run()
}
