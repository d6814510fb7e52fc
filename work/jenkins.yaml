# A demo that needs no cloud: its machines are folders and processes on this host, with invented sizes and prices.
jenkins:
  systemMessage: "flavorfit demo: start mixed-builds and read its log."
  numExecutors: 0
  clouds:
    - flavorfitLocal:
        name: demo
        maxMachines: 3
        defaultDemand: cores=1 mem=2GiB
        templates:
          - name: linux
            labels: linux
