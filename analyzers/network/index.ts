import type { Analyzer } from '../../src/contract/index.ts';
import { serviceEndpoints } from './service-endpoints.ts';
import { serviceMismatch } from './service-mismatch.ts';

export const networkAnalyzers: readonly Analyzer[] = [serviceEndpoints, serviceMismatch];
