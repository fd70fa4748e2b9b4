version: 1
rules:
  # A condition on an object. It fires on samples/blocked-drain.tar.gz.
  - id: ceph-not-healthy
    kind: cephclusters.ceph.rook.io
    when: object.status.ceph.health != 'HEALTH_OK'
    title: Ceph in {namespace} is not healthy, so the change freeze applies
    severity: major
    advice:
      - Tell the storage team before any node is touched.
      - text: Attach Ceph's own account to the ticket.
        command: [kubectl, get, cephcluster, '{name}', -n, '{namespace}', -o, yaml]
        risk: read-only
    url: https://kb.example.com/storage/change-freeze
    # Blaming the object itself hands over to whatever the built-in analyzers know about it.
    blame: { kind: cephcluster, name: '{name}' }

  # A line in a log, with an object to blame. It fires on samples/ticket/before.tar.gz.
  - id: ledger-cannot-load-rates
    log: 'FATAL cannot load rates: configmaps "(?P<map>[a-z-]+)" is forbidden'
    namespace: billing
    title: The ledger may not read {map}
    severity: major
    advice: The staging pipeline is known to overwrite this RoleBinding. Pause it before you mend the binding.
    url: https://kb.example.com/billing/ledger-rates
    blame: { kind: RoleBinding, name: ledger }
