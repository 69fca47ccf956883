// Package gluepottest gives a test a gluepot-server of its own.
package gluepottest

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue"
)

// Start runs the gluepot-server on the PATH, in memory, on free loopback ports and with any further flags.
// It returns a client and the server's URL. The server ends with the test or with this process.
func Start(t testing.TB, flags ...string) (client *glue.Client, url string) {
	t.Helper()
	private := []string{"--in-memory", "--http-port=0", "--grpc-port=0", "--stop-with-stdin"}
	server := exec.Command("gluepot-server", append(private, flags...)...)
	for _, variable := range server.Environ() {
		// The user's own settings would change the server's address or data.
		if !strings.HasPrefix(variable, "GLUEPOT_") {
			server.Env = append(server.Env, variable)
		}
	}
	var log strings.Builder
	server.Stderr = &log
	stdin, err := server.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stopAndReadLog := func() string {
		stdin.Close()
		if err := server.Wait(); err != nil {
			t.Errorf("gluepot-server: %v", err)
		}
		return log.String()
	}

	if _, err := fmt.Fscanf(bufio.NewReader(stdout), "gluepot ready: %s", &url); err != nil {
		t.Fatalf("gluepot-server did not start: %s", stopAndReadLog())
	}
	t.Cleanup(func() { t.Log(stopAndReadLog()) }) // The log has the cause of each refusal.
	dummyKeys := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "dummy", SecretAccessKey: "dummy"}, nil
	})
	return glue.New(glue.Options{BaseEndpoint: &url, Region: "us-east-1", Credentials: dummyKeys}), url
}
