package dev.elected.e2e.simulated;

import com.google.protobuf.UnknownFieldSet;
import dev.elected.engine.ClusterAddresses;
import dev.elected.quorum.member.MemberId;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.HashKVResponse;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.MemberListResponse;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.etcd.jetcd.api.StatusResponse;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Answers the operator as one member of a settled etcd of three, whose first member leads. */
final class SimulatedEtcd implements AutoCloseable {
  private static final int RAFT_APPLIED_INDEX = 7;

  private final Server server;
  private volatile boolean hangs;

  SimulatedEtcd(ClusterAddresses cluster, int id, String address) {
    var header = ResponseHeader.newBuilder().setMemberId(id).setRevision(1).setRaftTerm(2).build();
    var applied = UnknownFieldSet.newBuilder().mergeVarintField(RAFT_APPLIED_INDEX, 9).build();
    var status =
        StatusResponse.newBuilder()
            .setHeader(header)
            .setLeader(1)
            .setRaftTerm(2)
            .setRaftIndex(9)
            .setVersion("3.5.33")
            .setDbSize(20_480)
            .setUnknownFields(applied);
    var members = MemberListResponse.newBuilder();
    for (int peer = 1; peer <= 3; peer++) {
      members
          .addMembersBuilder()
          .setID(peer)
          .addPeerURLs("http://" + cluster.host(new MemberId(peer)) + ":2380");
    }
    var maintenance = ServerServiceDefinition.builder(MaintenanceGrpc.SERVICE_NAME);
    answer(maintenance, MaintenanceGrpc.getStatusMethod(), status.build());
    answer(
        maintenance,
        MaintenanceGrpc.getHashKVMethod(),
        HashKVResponse.newBuilder().setHeader(header).setHash(1).build());
    var membership = ServerServiceDefinition.builder(ClusterGrpc.SERVICE_NAME);
    answer(membership, ClusterGrpc.getMemberListMethod(), members.build());
    var keys = ServerServiceDefinition.builder(KVGrpc.SERVICE_NAME);
    answer(keys, KVGrpc.getRangeMethod(), RangeResponse.getDefaultInstance());
    try {
      server =
          NettyServerBuilder.forAddress(new InetSocketAddress(address, 2379))
              .directExecutor()
              .addServices(List.of(maintenance.build(), membership.build(), keys.build()))
              .build()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private <Q, R> void answer(
      ServerServiceDefinition.Builder service, MethodDescriptor<Q, R> method, R answer) {
    service.addMethod(
        method,
        ServerCalls.asyncUnaryCall(
            (request, caller) -> {
              if (!hangs) {
                caller.onNext(answer);
                caller.onCompleted();
              }
            }));
  }

  /** From now on it takes calls, and answers none. */
  void hang() {
    hangs = true;
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
