// A whole Bid Whist player on the bare gRPC stubs. Usage: player INVITE [HOST:PORT]
package main

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "bidwhist/referee/v1"
)

const callTimeout = 10 * time.Second

// choose is where your strategy goes. The prompt lists every choice, so it needs no rules.
func choose(prompt *pb.Prompt) *pb.Move {
	if choice := prompt.Discard; choice != nil {
		return &pb.Move{Kind: &pb.Move_Discard{Discard: &pb.Discard{Cards: choice.Cards[:choice.Count]}}}
	}
	return prompt.LegalMoves[0]
}

type player struct {
	referee pb.RefereeServiceClient
	invite  string
	join    *pb.JoinGameRequest // Kept, because a retry must be the same request.
	token   string
	cursor  uint32 // The last event seen.
	moved   uint32 // The last event that a move of ours wrote. An earlier prompt is out of date.
}

// play takes the seat and plays to the end of the game, through any outage.
func (p *player) play() (*pb.GameEnded, error) {
	for {
		end, err := p.follow()
		if !worthRetrying(err) {
			return end, err
		}
		jitter := time.Duration(randomBytes(1)[0]) * 3 * time.Millisecond
		time.Sleep(200*time.Millisecond + jitter)
	}
}

// After these errors, a new stream's prompt tells whether the last move counted.
func worthRetrying(err error) bool {
	if err == io.EOF { // The stream ended before the game did.
		return true
	}
	switch status.Code(err) {
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.Unknown, codes.Internal,
		codes.ResourceExhausted, codes.Aborted: // Aborted: the move came late.
		return true
	}
	return false
}

// follow plays for as long as one stream lasts.
func (p *player) follow() (*pb.GameEnded, error) {
	if p.token == "" {
		ctx, cancel := context.WithTimeout(bearer(p.invite), callTimeout)
		defer cancel()
		seat, err := p.referee.JoinGame(ctx, p.join)
		if err != nil {
			return nil, err
		}
		p.token = seat.Token
	}
	ctx, cancel := context.WithCancel(bearer(p.token))
	defer cancel()
	stream, err := p.referee.WatchGame(ctx, &pb.WatchGameRequest{AfterSeq: p.cursor})
	if err != nil {
		return nil, err
	}
	for {
		news, err := stream.Recv()
		if err != nil {
			return nil, err
		}
		for _, event := range news.Events {
			p.cursor = event.Seq
			if end := event.GetGameEnded(); end != nil {
				return end, nil
			}
		}
		prompt := news.Prompt
		if prompt != nil && prompt.Seq >= p.moved && (len(prompt.LegalMoves) > 0 || prompt.Discard != nil) {
			if err := p.answer(prompt); err != nil {
				return nil, err
			}
		}
	}
}

func (p *player) answer(prompt *pb.Prompt) error {
	request := &pb.MakeMoveRequest{
		Move:        choose(prompt),
		ExpectedSeq: &prompt.Seq,
		RequestId:   hex.EncodeToString(randomBytes(16)),
	}
	ctx, cancel := context.WithTimeout(bearer(p.token), callTimeout)
	defer cancel()
	reply, err := p.referee.MakeMove(ctx, request)
	if err == nil {
		p.moved = reply.Events[len(reply.Events)-1].Seq
	}
	return err
}

func bearer(credential string) context.Context {
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+credential)
}

func randomBytes(count int) []byte {
	bytes := make([]byte, count)
	if _, err := rand.Read(bytes); err != nil {
		log.Fatal(err)
	}
	return bytes
}

func run(invite, address string) (*pb.GameEnded, error) {
	redial := grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: callTimeout}
	redial.Backoff.MaxDelay = 2 * time.Second
	pings := keepalive.ClientParameters{Time: 15 * time.Second}
	channel, err := grpc.Dial(address, grpc.WithInsecure(), grpc.WithConnectParams(redial), grpc.WithKeepaliveParams(pings))
	if err != nil {
		return nil, err
	}
	defer channel.Close()
	referee := pb.NewRefereeServiceClient(channel)

	// A wrong address fails here, at once.
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if _, err := referee.GetServerInfo(ctx, &pb.GetServerInfoRequest{}); err != nil {
		return nil, err
	}
	join := &pb.JoinGameRequest{RequestId: hex.EncodeToString(randomBytes(16)), Name: "Go", Entropy: randomBytes(32)}
	return (&player{referee: referee, invite: invite, join: join}).play()
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || len(os.Args) > 3 {
		log.Fatal("Usage: player INVITE [HOST:PORT]")
	}
	address := os.Getenv("REFEREE_SERVER")
	if len(os.Args) == 3 {
		address = os.Args[2]
	} else if address == "" {
		address = "localhost:50051"
	}
	end, err := run(strings.TrimSpace(os.Args[1]), address)
	if err != nil {
		log.Fatalf("%s: %s: %q", address, status.Code(err), status.Convert(err).Message())
	}
	fmt.Printf("Game over: NS %d, EW %d\n", end.Score.GetNs(), end.Score.GetEw())
}
