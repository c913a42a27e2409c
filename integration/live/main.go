// Command live is the conformance run. It deploys amiroll into the caller's AWS account, rolls a tiny group, tries what
// amiroll assumes of AWS, saves the answers, and destroys it all. It takes the usual profile and region, and needs a default VPC.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"golang.org/x/term"
)

func main() { os.Exit(command(term.IsTerminal(int(os.Stdin.Fd())), sleep)) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func command(terminal bool, pause func(context.Context, time.Duration) error) int {
	s := &session{in: os.Stdin, out: os.Stdout, terminal: terminal, pause: pause, parts: parts}
	only := flag.String("part", "", "run only the part `rollouts`, templates or stack")
	flag.StringVar(&s.terraform.program, "terraform", "terraform", "the `program` that deploys")
	flag.StringVar(&s.terraform.folder, "from", filepath.Join("integration", "live"), "the `folder` with main.tf")
	flag.StringVar(&s.folder, "out", filepath.Join("out", "live", time.Now().UTC().Format("20060102T150405Z")), "the `folder` for results and recordings")
	flag.Parse()
	if s.parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return *only != "" && p.name != *only }); len(s.parts) == 0 {
		fmt.Fprintf(os.Stderr, "test-live: there is no part %q: choose rollouts, templates or stack.\n", *only)
		return 2
	}
	err := s.begin()
	if err == nil {
		fmt.Println("test-live: passed.")
		return 0
	}
	fmt.Fprintln(os.Stderr, "test-live:", err)
	if errors.Is(err, errInterrupted) {
		return 130
	}
	return 1
}

func (s *session) begin() (err error) {
	if s.config, err = config.LoadDefaultConfig(context.Background()); err != nil {
		return err
	}
	if err := s.getConsent(context.Background()); err != nil {
		return err
	}
	// From here on no signal may end the process before it has cleaned up: not a second one, nor that of a closed terminal or pipe.
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer release()
	return s.spend(ctx)
}
